"""Works the real window at random, and checks it whenever it has settled."""
