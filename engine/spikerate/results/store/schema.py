"""The tables of a dataset's file, as the steps that build them.

A file of version n has had the first n steps. To change the schema, append a step: an older file
is brought up to date in a copy, and no released step is ever edited.
"""

MIGRATIONS: tuple[str, ...] = (
    """
    CREATE TABLE meta (key TEXT NOT NULL, value TEXT NOT NULL);
    CREATE TABLE series (
        series_id TEXT NOT NULL, played_at TIMESTAMP, team1 TEXT NOT NULL, team2 TEXT NOT NULL,
        event TEXT, stage TEXT, region1 TEXT, region2 TEXT, team1_id TEXT, team2_id TEXT,
        best_of INTEGER, patch TEXT
    );
    CREATE TABLE maps (
        series_id TEXT NOT NULL, number INTEGER NOT NULL, winner INTEGER NOT NULL, map_name TEXT,
        score1 INTEGER, score2 INTEGER, picked_by INTEGER,
        attack1 INTEGER, defence1 INTEGER, attack2 INTEGER, defence2 INTEGER, batch INTEGER
    );
    CREATE TABLE vetoes (
        series_id TEXT NOT NULL, number INTEGER NOT NULL, team INTEGER, action TEXT NOT NULL,
        map_name TEXT NOT NULL
    );
    CREATE TABLE box_scores (
        series_id TEXT NOT NULL, number INTEGER NOT NULL, team INTEGER NOT NULL, player TEXT,
        player_id TEXT, agent TEXT, rating DOUBLE, acs DOUBLE, adr DOUBLE,
        kills DOUBLE, deaths DOUBLE, assists DOUBLE
    );
    CREATE TABLE changes (
        number INTEGER NOT NULL, made_at TIMESTAMP NOT NULL, name TEXT NOT NULL, merged_into TEXT,
        maps INTEGER NOT NULL
    );
    CREATE TABLE fits (
        key TEXT NOT NULL, fitted_at TIMESTAMP NOT NULL, summary TEXT NOT NULL,
        checksum TEXT NOT NULL, arrays BLOB NOT NULL
    );
    """,
    """
    ALTER TABLE series ADD COLUMN kind TEXT;
    ALTER TABLE series ADD COLUMN source TEXT;
    ALTER TABLE series ADD COLUMN batch INTEGER;
    UPDATE series SET source = 'sheet' WHERE series_id NOT IN (
        SELECT series_id FROM maps LEFT JOIN changes ON batch = changes.number
        WHERE name = 'VLR.gg pages' OR (batch IS NULL AND NOT EXISTS (
            FROM meta WHERE key = 'sources' AND value = 'import'
        ))
    );
    CREATE TABLE fixtures AS FROM series LIMIT 0;
    ALTER TABLE changes ADD COLUMN kind TEXT;
    ALTER TABLE changes ADD COLUMN undone_at TIMESTAMP;
    UPDATE changes SET kind = if(merged_into IS NULL, 'import', 'merge');
    CREATE TABLE inputs (change INTEGER NOT NULL, records BLOB NOT NULL);
    """,
    """
    CREATE TABLE ledger (
        match INTEGER NOT NULL, frozen_at TIMESTAMP NOT NULL, starts_at TIMESTAMP NOT NULL,
        team1 TEXT NOT NULL, team2 TEXT NOT NULL, series_id TEXT NOT NULL, event TEXT, kind TEXT,
        best_of INTEGER NOT NULL, p DOUBLE NOT NULL, low DOUBLE, high DOUBLE,
        p_elo DOUBLE NOT NULL, p_win_rate DOUBLE NOT NULL, method TEXT NOT NULL,
        layers TEXT NOT NULL, model_version TEXT NOT NULL, data_hash TEXT NOT NULL
    );
    """,
    """
    ALTER TABLE series ADD COLUMN patch_inferred BOOLEAN DEFAULT false;
    ALTER TABLE fixtures ADD COLUMN patch_inferred BOOLEAN DEFAULT false;
    CREATE TABLE patches (patch TEXT NOT NULL, released DATE NOT NULL, agents TEXT[] NOT NULL);
    """,
    # An older entry is private if a scrim can have been stored when it was frozen.
    """
    ALTER TABLE ledger ADD COLUMN private BOOLEAN DEFAULT false;
    UPDATE ledger SET private = true WHERE kind = 'scrim' OR EXISTS (
        FROM series JOIN maps USING (series_id)
        WHERE series.kind = 'scrim' AND played_at < frozen_at + INTERVAL 2 DAY AND (
            maps.batch IS NULL
            OR frozen_at >= (SELECT min(made_at) FROM changes WHERE changes.kind != 'merge')
        )
    );
    """,
    "ALTER TABLE maps ADD COLUMN forfeit BOOLEAN DEFAULT false;",
    "ALTER TABLE series ADD COLUMN tier TEXT; ALTER TABLE fixtures ADD COLUMN tier TEXT;",
    "CREATE TABLE rules (change INTEGER NOT NULL, text TEXT NOT NULL);",
    "CREATE TABLE reversals (change INTEGER NOT NULL, records BLOB NOT NULL);",
)
