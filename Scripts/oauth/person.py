#!/usr/bin/env python3
"""Usage: person.py URL [USER_CODE]

Plays the demo user at the pages of oauth_server.py, for Scripts/test-oauth. It prints the last page.
With --visit URL it only prints where that URL sends the browser. $COOKIES names a file that keeps the
browser's cookies between runs.
"""

import html
import http.cookiejar
import os
import re
import sys
import urllib.parse
import urllib.request

cookies = http.cookiejar.LWPCookieJar(os.environ.get("COOKIES"))
if cookies.filename and os.path.exists(cookies.filename):
    cookies.load(ignore_discard=True)
handlers = [urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(cookies)]
browser = urllib.request.build_opener(*handlers)


class EveryResponse(urllib.request.HTTPErrorProcessor):
    """Returns a redirect or an error as it is."""

    def http_response(self, request, response):
        return response


def submit(page, **fields):
    """Sends a page's form back, with its hidden fields."""
    for tag in re.findall(r'<input [^>]*type="hidden"[^>]*>', page.read().decode()):
        attributes = dict(re.findall(r'(\w+)="([^"]*)"', tag))
        fields[attributes["name"]] = html.unescape(attributes.get("value", ""))
    return browser.open(page.url, urllib.parse.urlencode(fields).encode())


url, *code = sys.argv[1:]
if url == "--visit":
    page = urllib.request.build_opener(*handlers, EveryResponse).open(code[0])
    sys.exit(print(page.status, page.headers["Location"]))
page = submit(browser.open(url), username="demo@example.com", password="correct horse")
if cookies.filename:
    cookies.save(ignore_discard=True)
if code:
    page = submit(submit(page, user_code=code[0]), action="accept")
else:
    page = submit(page, allow="Authorize")
print(page.read().decode())
