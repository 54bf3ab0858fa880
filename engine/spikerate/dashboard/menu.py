"""Going from page to page with the visitor's choices, by the menu or by a link in a table."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from urllib.parse import parse_qs

import streamlit as st

from spikerate.dashboard import address, view

_SCRIPT = Path(__file__).with_name("page.js").read_text(encoding="utf-8")


def draw(groups: Mapping[str, Sequence[st.Page]], chosen: st.Page) -> None:
    """The menu of `st.navigation` would drop the selection from the address. These links carry it.

    The last group is folded away, unless the `chosen` page is in it.
    """
    query = address.travelling()
    with st.sidebar.container(key="menu", gap="xsmall"):
        *for_fans, folded = groups
        for heading in for_fans:
            st.html(f'<div class="menu-group">{heading}</div>')
            for each in groups[heading]:
                st.page_link(each, query_params=query)
        with st.expander(folded, expanded=chosen.title in (each.title for each in groups[folded])):
            for each in groups[folded]:
                st.page_link(each, query_params=query)
        _follow_links()


@st.fragment(run_every=timedelta(days=1))
def _follow_links() -> None:
    """Open a link from `address.link` in place. Loading it afresh takes five times as long.

    The timer is for a restarted server, which takes no click on a page that it has not drawn: a
    browser that reconnects asks for its page again only if part of it runs on a timer.
    """
    clicks = st.components.v2.component("clicks", js=_SCRIPT)
    if link := clicks(key="clicks", on_link_change=lambda: None).link:
        path, _, query = link.removeprefix("./").partition("?")
        st.switch_page(view.page_at(path), query_params=parse_qs(query, keep_blank_values=True))
