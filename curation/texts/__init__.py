"""A text that is still to be translated. It never joins the memory."""
