"""From morphemes to candidate phrases, with every occurrence."""
