"""Answers questions about the business."""
