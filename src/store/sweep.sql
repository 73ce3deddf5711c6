-- sweep.db, format version 1, after the tables of world.sql.

CREATE TABLE sweep (
    options TEXT NOT NULL,      -- JSON
    planned TEXT NOT NULL,      -- JSON: the range of seeds that was asked for, over all shards
    seeds TEXT NOT NULL         -- JSON: the ranges that this file is to cover
);

-- A hash of each zone's ground and starts.
CREATE TABLE terrainhashes (zoneid INTEGER PRIMARY KEY, xxh3 TEXT NOT NULL);

CREATE TABLE tallies (
    zoneid INTEGER NOT NULL,
    materialtype INTEGER NOT NULL,
    seeds TEXT NOT NULL,        -- JSON: the ranges covered so far
    counts TEXT NOT NULL,       -- JSON
    maps BLOB NOT NULL,         -- for each bin, in LEB128, its count of tiles and, unless that is 0, its amount
    xxh3 TEXT NOT NULL,         -- a hash of the three: shards travel between machines
    UNIQUE (zoneid, materialtype)
);
