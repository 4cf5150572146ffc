import { ACTIVITY_TABLES } from '../activity/tables'
import { MAIL_TABLES } from '../mail/tables'

/** The database's version is the number of these that have run. Add to the end; never edit one. */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE peers (
     id TEXT PRIMARY KEY,
     record TEXT NOT NULL
   ) STRICT;

   CREATE TABLE approvals (
     position INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     peer TEXT NOT NULL,
     peer_name TEXT NOT NULL,
     session TEXT,
     launch TEXT NOT NULL,
     key TEXT NOT NULL,
     ask TEXT NOT NULL,
     risks TEXT NOT NULL,
     asked_at INTEGER NOT NULL,
     outcome TEXT,
     ending TEXT NOT NULL,
     account TEXT NOT NULL,
     settled_at INTEGER,
     UNIQUE (launch, key)
   ) STRICT;
   CREATE INDEX approvals_by_settling ON approvals (settled_at);

   CREATE TABLE rules (
     position INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     rule TEXT NOT NULL
   ) STRICT;

   CREATE TABLE prompt_versions (
     id INTEGER PRIMARY KEY,
     path TEXT NOT NULL,
     origin TEXT NOT NULL,
     at INTEGER NOT NULL,
     text TEXT NOT NULL
   ) STRICT;
   CREATE INDEX prompt_versions_by_path ON prompt_versions (path);

   CREATE TABLE prompt_drafts (
     path TEXT PRIMARY KEY,
     base TEXT,
     text TEXT NOT NULL
   ) STRICT;

   ${MAIL_TABLES}

   ${ACTIVITY_TABLES}`,
]
