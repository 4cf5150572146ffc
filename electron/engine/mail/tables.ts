/**
 * A letter is one send, and has a message for each recipient. The body stays with the letter, so
 * that neither a broadcast nor a change of status writes it again.
 */
export const MAIL_TABLES = `
   CREATE TABLE letters (
     batch TEXT PRIMARY KEY,
     sender TEXT NOT NULL,
     key TEXT,
     body TEXT NOT NULL,
     UNIQUE (sender, key)
   ) STRICT;

   CREATE TABLE messages (
     position INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     batch TEXT NOT NULL,
     sender TEXT NOT NULL,
     sender_name TEXT NOT NULL,
     recipient TEXT NOT NULL,
     recipient_name TEXT NOT NULL,
     topic TEXT,
     attachments TEXT NOT NULL,
     control TEXT,
     wants_result INTEGER NOT NULL,
     answers TEXT,
     answered_by TEXT,
     sent_at INTEGER NOT NULL,
     rank INTEGER NOT NULL,
     status TEXT NOT NULL DEFAULT 'queued',
     reason TEXT,
     attempts INTEGER NOT NULL DEFAULT 0,
     lease_token TEXT,
     lease_until INTEGER,
     launch TEXT,
     doubt TEXT,
     delivered_at INTEGER
   ) STRICT;
   CREATE INDEX messages_by_batch ON messages (batch);
   CREATE INDEX messages_by_sender ON messages (sender);
   CREATE INDEX messages_by_recipient ON messages (recipient);
   CREATE INDEX messages_by_route ON messages (sender, recipient);
   CREATE INDEX messages_by_token ON messages (lease_token) WHERE lease_token IS NOT NULL;
   CREATE INDEX messages_by_launch ON messages (launch) WHERE launch IS NOT NULL;
   CREATE INDEX messages_open ON messages (recipient, status, sender) WHERE status != 'delivered';
   CREATE INDEX messages_owed ON messages (position) WHERE wants_result AND answered_by IS NULL;

   CREATE TABLE routes (
     sender TEXT NOT NULL,
     recipient TEXT NOT NULL,
     sent INTEGER NOT NULL,
     latest INTEGER NOT NULL,
     PRIMARY KEY (sender, recipient)
   ) STRICT;

   CREATE TABLE rallies (
     pair TEXT PRIMARY KEY,
     last_sender TEXT NOT NULL,
     replies TEXT NOT NULL,
     held INTEGER NOT NULL
   ) STRICT;

   CREATE TABLE guests (
     id TEXT PRIMARY KEY,
     name TEXT NOT NULL UNIQUE,
     description TEXT NOT NULL,
     folder TEXT,
     credential TEXT NOT NULL
   ) STRICT;`
