"""UniKeyphrase (Wu et al., 2021): one encoder that tags present keyphrases and writes absent ones."""
