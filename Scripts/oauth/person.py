#!/usr/bin/env python3
"""Usage: person.py URL [USER_CODE]

Plays the demo user at the pages of oauth_server.py, for Scripts/test-oauth. It prints the last page.
"""

import html
import re
import sys
import urllib.parse
import urllib.request

browser = urllib.request.build_opener(
    urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
)


def submit(page, **fields):
    """Sends a page's form back, with its hidden fields."""
    for tag in re.findall(r'<input [^>]*type="hidden"[^>]*>', page.read().decode()):
        attributes = dict(re.findall(r'(\w+)="([^"]*)"', tag))
        fields[attributes["name"]] = html.unescape(attributes.get("value", ""))
    return browser.open(page.url, urllib.parse.urlencode(fields).encode())


url, *code = sys.argv[1:]
page = submit(browser.open(url), username="demo@example.com", password="correct horse")
if code:
    page = submit(submit(page, user_code=code[0]), action="accept")
else:
    page = submit(page, allow="Authorize")
print(page.read().decode())
