-- An SQLite file has one server, so it needs neither `nodes` nor `node_mail`.

-- The one key by which clients know the service.
CREATE TABLE service_key (
    id  INTEGER PRIMARY KEY CHECK (id = 1),
    pem TEXT NOT NULL
);
