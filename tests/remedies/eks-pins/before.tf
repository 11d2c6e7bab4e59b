terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "6.46.0"
    }
  }
}

provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_region_validation      = true
  skip_requesting_account_id  = true
}

resource "aws_eks_cluster" "main" {
  name     = "prod"
  version  = "1.32"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  vpc_config {
    subnet_ids = ["subnet-0aaaaaaaaaaaaaaa1", "subnet-0bbbbbbbbbbbbbbb2", "subnet-0ccccccccccccccc3"]
  }
}

resource "aws_launch_template" "web" {
  name          = "web"
  instance_type = "m6i.large"
}

resource "aws_launch_template" "alias" {
  name          = "alias"
  instance_type = "m6i.large"
}

resource "aws_eks_node_group" "ami" {
  cluster_name    = aws_eks_cluster.main.name
  node_group_name = "ami"
  node_role_arn   = "arn:aws:iam::123456789012:role/node"
  subnet_ids      = ["subnet-0aaaaaaaaaaaaaaa1", "subnet-0bbbbbbbbbbbbbbb2"]
  release_version = "1.32.3-20260101"
  scaling_config {
    desired_size = 3
    min_size     = 1
    max_size     = 9
  }
}

resource "aws_eks_node_group" "web" {
  cluster_name    = aws_eks_cluster.main.name
  node_group_name = "web"
  node_role_arn   = "arn:aws:iam::123456789012:role/node"
  subnet_ids      = ["subnet-0aaaaaaaaaaaaaaa1", "subnet-0bbbbbbbbbbbbbbb2"]
  launch_template {
    id      = aws_launch_template.web.id
    version = aws_launch_template.web.latest_version
  }
  scaling_config {
    desired_size = 3
    min_size     = 1
    max_size     = 9
  }
}

resource "aws_eks_node_group" "alias" {
  cluster_name    = aws_eks_cluster.main.name
  node_group_name = "alias"
  node_role_arn   = "arn:aws:iam::123456789012:role/node"
  subnet_ids      = ["subnet-0aaaaaaaaaaaaaaa1", "subnet-0bbbbbbbbbbbbbbb2"]
  launch_template {
    id      = aws_launch_template.alias.id
    version = aws_launch_template.alias.latest_version
  }
  scaling_config {
    desired_size = 3
    min_size     = 1
    max_size     = 9
  }
}
