"""binding.py LIBRARY: mistakes in Python become exceptions, and values survive the way there and back."""
import sys
import unittest

import missive

CLASSES = missive.Library(sys.argv.pop()).classes()


class Binding(unittest.TestCase):
    def test_mistakes(self):
        account = CLASSES["Account"]()
        self.assertRaisesRegex(AttributeError, "does not respond to missing", lambda: account.missing)
        self.assertRaisesRegex(AttributeError, "does not respond to dealloc", lambda: account.dealloc)
        self.assertRaisesRegex(TypeError, "takes 1 arguments, not 0", account.deposit)
        self.assertRaisesRegex(TypeError, "'ten' is no long", account.deposit, "ten")
        self.assertRaises(OverflowError, account.add_interest, 256)
        self.assertRaises(OverflowError, account.add_interest, -1)
        account.deposit(-2 ** 63)
        self.assertEqual(account.balance(), -2 ** 63)

    def test_overriding(self):
        savings = CLASSES["Savings"]()
        CLASSES["Savings"].override("currency", lambda _: "\N{YEN SIGN}")
        self.assertEqual(savings.currency(), "\N{YEN SIGN}")
        CLASSES["Savings"].override("rate", lambda _: 1 / 0)
        self.assertRaises(ZeroDivisionError, savings.add_interest, 3)
        seen = []
        CLASSES["Savings"].override("deposit", lambda _, cents: seen.append(cents))
        self.assertTrue(savings.pay(None, -7))
        self.assertEqual(seen, [7])


unittest.main()
