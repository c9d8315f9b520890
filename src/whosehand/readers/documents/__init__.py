"""Files that hold one work: Word, OpenDocument, RTF, PDF, HTML, EPUB and TEI."""
