"""From a Figure to the screen, a picture or a PDF. It knows nothing of the window."""
