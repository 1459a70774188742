"""Views of the story. They read tables and steps, and do no rules arithmetic of their own."""
