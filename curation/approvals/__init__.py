"""The client's approval, readers' requests and comments, and what readers are told of a release."""
