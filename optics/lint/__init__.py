"""Finding a project's mistakes without running it."""
