-- The role that consumers are granted. A server where this user may not create roles does without it.
DO $$ BEGIN
    BEGIN
        CREATE ROLE newsrake_reader NOLOGIN;
        GRANT newsrake_reader TO CURRENT_USER;
    EXCEPTION WHEN duplicate_object OR unique_violation OR insufficient_privilege THEN NULL;
    END;
    IF EXISTS (SELECT FROM pg_roles WHERE rolname = 'newsrake_reader') THEN
        GRANT USAGE ON SCHEMA newsrake TO newsrake_reader;
        GRANT SELECT ON ALL TABLES IN SCHEMA newsrake TO newsrake_reader;
        -- So that a consumer's `newsrake sql` can tell that the schema is current.
        GRANT USAGE ON SCHEMA newsrake_data TO newsrake_reader;
        GRANT SELECT ON newsrake_data.alembic_version TO newsrake_reader;
    END IF;
END $$;
