"""Result files in; HTML, Markdown and figures out."""
