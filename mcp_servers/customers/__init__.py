"""The `customers` server: accounts and their tickets."""

from frontdesk.mcp_servers.customers import accounts, ticket_messages, ticket_work, tickets
from frontdesk.mcp_servers.customers.accounts import CUSTOMERS, as_customer, fetch_customer
from frontdesk.mcp_servers.customers.tickets import as_ticket
from frontdesk.mcp_servers.server import BuiltIn

__all__ = ["CUSTOMERS", "SERVER", "as_customer", "as_ticket", "fetch_customer"]

SERVER = BuiltIn("customers", [*accounts.TOOLS, *tickets.TOOLS, *ticket_work.TOOLS, *ticket_messages.TOOLS])
