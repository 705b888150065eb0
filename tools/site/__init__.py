"""The steps of the website's build. `page` holds the Python that runs in a visitor's browser."""
