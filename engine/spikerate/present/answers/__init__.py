"""One module for each subject. Every front end draws what these build."""
