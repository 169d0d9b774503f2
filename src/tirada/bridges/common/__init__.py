"""What a service must do and tell, and how a message is made."""
