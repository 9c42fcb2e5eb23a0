pytest_plugins = ["tests.fixtures.projects", "tests.fixtures.browsers", "tests.fixtures.documents"]
