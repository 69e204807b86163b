"""Running the chapters, and making the site and the README from them."""
