"""Open items for the accounts on a platform that may belong to a student of the roster."""

from pathlib import Path

from grader.assignment.accounts import LinkedAccount, accounts_path, load_accounts
from grader.assignment.course import served_folders
from grader.submission.records import OpenItem


def account_items(folder: Path) -> list[OpenItem]:
    """For the assignment in `folder`. They are nobody's, so no student's own grade waits for them."""
    accounts = (account for served in served_folders(folder) for account in load_accounts(served).values())
    return [account_item(account) for account in accounts if account.is_in_doubt]


def account_item(account: LinkedAccount) -> OpenItem:
    reason = (
        f"{account.described} on the platform may be {' or '.join(account.candidates)}. {account.doubt}"
        " They cannot come in, and get no grade there, until you say who they are."
    )
    return OpenItem(accounts_path(Path()).name, reason, kind="account", about=account.id)
