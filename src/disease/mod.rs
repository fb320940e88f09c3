//! Disease mentions in English text, linked to MeSH.
