"""`/party`, and the card of a play-by-post round."""
