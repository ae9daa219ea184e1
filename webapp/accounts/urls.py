from django.contrib.auth.views import LogoutView
from django.urls import path

from webapp.accounts import api, team, views

urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("link/<slug:secret>/", views.one_time_link, name="one_time_link"),
    path("account/", views.account, name="account"),
    path("account/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke_token"),
    path("projects/<slug:project>/team/", team.team, name="team"),
    path("projects/<slug:project>/team/<int:pk>/", team.change_member, name="change_member"),
    path("projects/<slug:project>/invitations/<int:pk>/revoke/", team.revoke_invitation, name="revoke_invitation"),
    path("api/projects/<slug:project>/members/", api.MemberList.as_view(), name="api_members"),
    path("api/projects/<slug:project>/members/<int:pk>/", api.MemberDetail.as_view(), name="api_member"),
    path("api/projects/<slug:project>/invitations/", api.Invitations.as_view(), name="api_invitations"),
]
