export const ACTIVITY_TABLES = `CREATE TABLE activity (
     id INTEGER PRIMARY KEY,
     key TEXT UNIQUE,
     at INTEGER NOT NULL,
     kind TEXT NOT NULL,
     event TEXT NOT NULL,
     peer TEXT,
     peer_name TEXT,
     other_peer TEXT,
     subject TEXT,
     summary TEXT NOT NULL,
     detail TEXT NOT NULL
   ) STRICT;
   CREATE INDEX activity_by_time ON activity (at);
   CREATE INDEX activity_by_event ON activity (event, at);`
