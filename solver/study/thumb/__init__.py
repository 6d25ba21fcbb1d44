"""Rules of thumb for openings: learnt for any class of hands on request, and shipped as a playbook for each format."""
