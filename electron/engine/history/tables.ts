/** The file's version is the number of these that have run. Add to the end; never edit one. */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE names (
     peer TEXT PRIMARY KEY,
     name TEXT NOT NULL
   ) STRICT;

   -- A session is 'current', then 'left', and 'closed' once it has been read to its end.
   CREATE TABLE sessions (
     number INTEGER PRIMARY KEY AUTOINCREMENT,
     peer TEXT NOT NULL,
     id TEXT NOT NULL,
     runtime TEXT NOT NULL,
     cwd TEXT NOT NULL,
     transcript TEXT,
     used INTEGER NOT NULL,
     standing TEXT NOT NULL,
     noted_at INTEGER NOT NULL,
     cursor TEXT,
     problem TEXT,
     context_tokens INTEGER,
     context_window INTEGER,
     UNIQUE (peer, id)
   ) STRICT;
   CREATE INDEX sessions_by_standing ON sessions (standing, peer);

   CREATE TABLE entries (
     number INTEGER PRIMARY KEY,
     session INTEGER NOT NULL,
     position INTEGER NOT NULL,
     key TEXT NOT NULL,
     at INTEGER NOT NULL,
     kind TEXT NOT NULL,
     tool TEXT,
     sender TEXT,
     omitted INTEGER NOT NULL,
     text TEXT NOT NULL,
     UNIQUE (session, position),
     UNIQUE (session, key)
   ) STRICT;
   CREATE INDEX entries_by_time ON entries (at);

   -- Only which entries hold a trigram, and not where: that keeps it small.
   CREATE VIRTUAL TABLE trigrams USING fts5 (
     text, content = '', contentless_delete = 1, detail = none,
     tokenize = 'trigram case_sensitive 1'
   );

   -- A row is one request, or with a meter the rise of that running total.
   CREATE TABLE spendings (
     runtime TEXT NOT NULL,
     key TEXT NOT NULL,
     meter TEXT,
     peer TEXT NOT NULL,
     session INTEGER NOT NULL,
     at INTEGER NOT NULL,
     day TEXT NOT NULL,
     input INTEGER NOT NULL,
     output INTEGER NOT NULL,
     cache_read INTEGER NOT NULL,
     cache_write INTEGER NOT NULL,
     cost REAL,
     UNIQUE (runtime, key)
   ) STRICT;
   CREATE INDEX spendings_by_day ON spendings (day, peer);
   CREATE INDEX spendings_by_session ON spendings (session);
   CREATE INDEX spendings_by_meter ON spendings (meter) WHERE meter IS NOT NULL`,
]

/** What no transcript can give back. */
export const SALVAGED_TABLES: readonly string[] = ['names', 'sessions', 'spendings']
