-- ore.db, format version 1, after the tables of world.sql.

-- In order of placement by id.
CREATE TABLE mineralnodes (
    id INTEGER PRIMARY KEY,
    zoneid INTEGER NOT NULL,
    materialtype INTEGER NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    data BLOB NOT NULL
);
CREATE INDEX mineralnodes_by_zone ON mineralnodes (zoneid);

-- The nodes that were grown with fewer tiles than maxtilespernode.
CREATE TABLE shortnodes (
    id INTEGER PRIMARY KEY,     -- in mineralnodes
    enclosed INTEGER NOT NULL   -- 1 for a pocket, 0 for the stamp limit
);

-- Times are seconds of world time. Mining since the last save is in ore.db-log, if there is one.
CREATE TABLE clock (
    seconds INTEGER NOT NULL,
    nextnode INTEGER NOT NULL,  -- no new node has a lower id
    saves INTEGER NOT NULL      -- the number of the last save, by which ore.db-log names this file
);
INSERT INTO clock VALUES (0, 1, 0);

-- A node that is not listed has been there, untouched, since time 0.
CREATE TABLE nodetimes (id INTEGER PRIMARY KEY, born INTEGER NOT NULL, touched INTEGER NOT NULL);

-- grown + imported = the units in the ground + extracted + expired + culled. Gravel is listed once it is mined.
CREATE TABLE ledger (
    zoneid INTEGER NOT NULL,
    materialtype INTEGER NOT NULL,
    grown INTEGER NOT NULL,
    imported INTEGER NOT NULL,
    extracted INTEGER NOT NULL,
    expired INTEGER NOT NULL,
    culled INTEGER NOT NULL,
    serial INTEGER NOT NULL,    -- how many nodes the layer has ever had
    fluxquiet INTEGER NOT NULL, -- no flux_decreased is published before this time
    PRIMARY KEY (zoneid, materialtype)
) WITHOUT ROWID;

-- The latest only.
CREATE TABLE events (
    sequence INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    kind TEXT NOT NULL,
    zoneid INTEGER NOT NULL,
    materialtype INTEGER,
    node INTEGER,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    units INTEGER NOT NULL,
    born INTEGER
);

-- The latest answers to requests that a client may retry.
CREATE TABLE receipts (id INTEGER PRIMARY KEY, key TEXT NOT NULL, fingerprint INTEGER NOT NULL, answer BLOB NOT NULL);
