"""BERTSUM (Liu, 2019): a fine-tuned encoder that scores sentences."""
