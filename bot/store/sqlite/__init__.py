"""SQLite itself: connections, transactions, migrations, and the data folder with its locks."""
