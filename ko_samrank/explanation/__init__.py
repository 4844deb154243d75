"""Why a document got its keyphrases."""
