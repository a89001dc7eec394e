-- Formats 2 and 3. Every `entry` is one or more checked lines, as database.py writes them.
-- A game's heading is number 0, and its moves count from 1. A row has its first line's number:
-- today a game is one row, and version 0.2 wrote several.
CREATE TABLE log (game TEXT NOT NULL, number INTEGER NOT NULL, entry BLOB NOT NULL, PRIMARY KEY (game, number));
-- The history in its order: each game's result, and the length and checksum of its log.
CREATE TABLE games (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, entry BLOB NOT NULL);
-- The head, and what the family has chosen.
CREATE TABLE notes (key TEXT PRIMARY KEY, entry BLOB NOT NULL);
