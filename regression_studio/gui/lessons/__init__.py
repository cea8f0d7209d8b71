"""Taking a lesson, and making one."""
