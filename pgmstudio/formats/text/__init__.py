"""Tokens, XML trees and identifiers, for the formats that share them."""
