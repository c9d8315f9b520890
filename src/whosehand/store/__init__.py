"""The database: models, migrations and every query. No other layer writes SQL."""
