"""What runs beside the application: its certificate, its tunnel and its backups."""
