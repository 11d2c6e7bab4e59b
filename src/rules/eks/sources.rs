//! Where the rules' facts come from.

macro_rules! guide {
    ($page:literal) => {
        concat!("https://docs.aws.amazon.com/eks/latest/userguide/", $page, ".html")
    };
}

macro_rules! api {
    ($name:literal) => {
        concat!("https://docs.aws.amazon.com/eks/latest/APIReference/API_", $name, ".html")
    };
}

macro_rules! provider {
    ($file:literal) => {
        concat!("https://github.com/hashicorp/terraform-provider-aws/blob/v6.46.0/internal/service/", $file)
    };
}

pub(super) use {api, guide, provider};

pub const UPDATE_BEHAVIOUR: &str = guide!("managed-node-update-behavior");
pub const UPDATE_GROUP: &str = guide!("update-managed-node-group");
pub const TEMPLATES: &str = guide!("launch-templates");
pub const UPDATE_VERSION: &str = api!("UpdateNodegroupVersion");
pub const UPDATE_CLUSTER: &str = api!("UpdateClusterConfig");
pub const GROUP_SOURCE: &str = provider!("eks/node_group.go");
pub const CLUSTER_SOURCE: &str = provider!("eks/cluster.go");
pub const TEMPLATE_SOURCE: &str = provider!("ec2/ec2_launch_template.go");
pub const SCALING_SOURCE: &str = provider!("autoscaling/group.go");
pub const SCALING_API: &str =
    "https://docs.aws.amazon.com/autoscaling/ec2/APIReference/API_UpdateAutoScalingGroup.html";
pub const REFRESH_API: &str =
    "https://docs.aws.amazon.com/autoscaling/ec2/APIReference/API_RefreshPreferences.html";
pub const MODULE_ISSUE: &str = "https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1446";
