-- The world, with which both ore.db and sweep.db begin. Tables that the game has too keep its names and columns.

CREATE TABLE world (
    origin TEXT NOT NULL,       -- 'generated', 'imported' or 'swept'
    seed TEXT NOT NULL,         -- in decimal: it has 64 bits and no sign
    generator INTEGER NOT NULL, -- the version of the rules of growth and of stand-in terrain
    liquidorder TEXT NOT NULL   -- 'nearest' or 'farthest'
);

CREATE TABLE minerals (
    idx INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    definition INTEGER,
    amount INTEGER NOT NULL,
    extractionType INTEGER NOT NULL,
    enablereffectrequired INTEGER NOT NULL,
    geoscandocument INTEGER,
    keepout INTEGER NOT NULL
);

CREATE TABLE zones (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    terraformable INTEGER NOT NULL,
    zonetype INTEGER NOT NULL,
    terrain TEXT NOT NULL,
    hasgravel INTEGER NOT NULL
);

CREATE TABLE mineralconfigs (
    zoneid INTEGER NOT NULL,
    materialtype INTEGER NOT NULL,
    maxnodes INTEGER NOT NULL,
    maxtilespernode INTEGER NOT NULL,
    totalamountpernode INTEGER NOT NULL,
    minthreshold REAL NOT NULL,
    PRIMARY KEY (zoneid, materialtype)
) WITHOUT ROWID;

CREATE TABLE landmarks (zoneid INTEGER NOT NULL, kind TEXT NOT NULL, x REAL NOT NULL, y REAL NOT NULL);

-- Real terrain only: a stand-in is made again from its zone's row. Every blob is a gzip stream.
CREATE TABLE terrain (
    zoneid INTEGER PRIMARY KEY,
    ground BLOB NOT NULL,       -- four masks: rows of width / 64 + 1 little-endian 64-bit words
    nonstarts BLOB NOT NULL,    -- the ground on which no node starts
    sea BLOB NOT NULL,
    plants BLOB NOT NULL,
    reliefstep INTEGER NOT NULL,
    reliefcolumns INTEGER NOT NULL,
    relief BLOB NOT NULL,       -- a byte of light for each sample
    gravel BLOB                 -- a node's data, with the whole zone as its box
);
