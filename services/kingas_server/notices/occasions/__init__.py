"""Who is told of what: one module for each kind of stream.

To add a notice, name its type in `wire/notices.py`, give it in its kind's `news`, and word it in the pages'
`words/inbox.js` and the client's `words/phrases.py`.
One that asks for an answer is also listed in `asks`, and `awaits` says whether it still does.
"""
