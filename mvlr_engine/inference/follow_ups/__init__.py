"""After the tests of terms: which groups differ, where a slope holds, and by how much."""
