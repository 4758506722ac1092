from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from core.projects.views import accounts, people

urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="projects/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", accounts.password, name="password"),
    path("join/<slug:secret>/", accounts.link, name="link"),
    path("projects/<int:project_id>/people/", people.people, name="people"),
    path("projects/<int:project_id>/people/revoke/", people.revoke_invitations, name="revoke-invitations"),
]
