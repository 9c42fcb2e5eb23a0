from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
site_patterns: list[URLPattern] = []
