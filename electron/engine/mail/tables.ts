export const MAIL_TABLES = `
   CREATE TABLE messages (
     position INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     sender TEXT,
     sender_name TEXT NOT NULL,
     recipient TEXT NOT NULL,
     recipient_name TEXT NOT NULL,
     status TEXT NOT NULL,
     reason TEXT,
     sent_at INTEGER NOT NULL,
     body TEXT NOT NULL
   ) STRICT;
   CREATE INDEX messages_by_recipient ON messages (recipient, status);`
