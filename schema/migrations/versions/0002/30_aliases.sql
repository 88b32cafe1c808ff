SET LOCAL search_path = newsrake_data;

-- Names that the operator has declared the same: `alias` is listed as `name`.
CREATE TABLE name_aliases (
    language text NOT NULL,
    alias text NOT NULL,
    name text NOT NULL,
    PRIMARY KEY (language, alias)
);
ALTER TABLE stoplists ADD aliases json;  -- {alias: name}, as they were
