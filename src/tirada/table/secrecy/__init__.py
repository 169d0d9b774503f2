"""Who may know what: audiences, unseen changes and the gate."""
