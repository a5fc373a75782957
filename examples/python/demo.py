"""demo.py LIBRARY: uses the classes of bank.c from Python, and overrides a method that C then calls."""

import sys

import missive

classes = missive.Library(sys.argv[1]).classes()
print("classes:", *sorted(classes))
print("Savings has:", *sorted(classes["Savings"].methods()))

savings, current = classes["Savings"](), classes["Account"]()
savings.deposit(6400)
savings.add_interest(2)
print("after two years:", savings.balance(), savings.currency())
print("paid:", savings.pay(current, 100), "and then:", current.pay(savings, 101))

classes["Savings"].override("rate", lambda account: 0.5 if account.balance() < 10000 else 0)
savings.add_interest(5)
print("at Python's rate:", savings.balance())
